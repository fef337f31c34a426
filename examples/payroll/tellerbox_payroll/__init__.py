"""A household payroll app for Tellerbox."""
