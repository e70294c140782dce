"""Analyses that a researcher asks for, with menus or a formula. Needs no Django."""
