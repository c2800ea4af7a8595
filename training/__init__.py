"""Trains the model that the package ships; docs/model.md has the method."""
