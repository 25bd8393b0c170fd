"""Statistics on NumPy arrays. Nothing here knows of files, flags, charts or sentences."""
