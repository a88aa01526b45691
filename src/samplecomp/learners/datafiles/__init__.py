"""Fitting, predicting and checking on files."""
