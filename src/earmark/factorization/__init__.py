"""Array mathematics: graphs and nonnegative matrix factorization. It knows nothing of summaries."""
