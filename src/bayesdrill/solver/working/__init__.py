"""The working that `solve` prints for each answer. It words results, and never produces one."""
