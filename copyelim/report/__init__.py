"""Verdicts as text, JSON, SARIF, annotations, baselines and pictures."""
