"""The office: mail, and the documents that back the ledger."""
