"""earmark finds the minutes that matter in a recording."""
