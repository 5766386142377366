"""Instruction trees and formulas: their text form and their truth on a trace."""
