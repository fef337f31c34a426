"""The office's spreadsheet. A workbook is plain records, and IronCalc works out its formulas."""
