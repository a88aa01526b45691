"""Bands around a regression, and regions around one class of rows."""
