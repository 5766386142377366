"""Hypothesis strategies and ready properties, to test a domain, a lexicon or an engine."""
