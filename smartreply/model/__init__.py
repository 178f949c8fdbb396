"""The model folder, and its networks at inference."""
