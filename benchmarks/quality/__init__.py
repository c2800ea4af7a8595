"""Scores tools against labelled pages."""
