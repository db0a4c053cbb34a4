"""A home full of sample data, made by replaying five weeks of real cycles and scripted decisions."""
