"""Calibration and skill fitness: pure rules over runs and their totals."""
