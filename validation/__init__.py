"""Holds the program to LAMMPS's results, to theory and to experiments. docs/validation.md describes the cases."""
