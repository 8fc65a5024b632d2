"""What runs in the background of every worker."""
