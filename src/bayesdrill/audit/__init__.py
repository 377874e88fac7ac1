"""What a sound question must satisfy. Each check yields its faults in words."""
