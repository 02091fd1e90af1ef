"""Django looks for migrations only in a regular package."""
