"""An exam's folder: a paper for each student or version, and their key."""
