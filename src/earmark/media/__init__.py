"""Sound and pictures in and out, through PyAV. It knows nothing of summaries."""
