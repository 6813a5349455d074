"""Meaning that lies in how type is placed: raised, stacked, spaced out, struck out or printed twice."""
