"""Questions gathered into papers, and the folders that papers are saved in."""
