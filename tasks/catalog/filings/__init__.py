"""The filings viewer's templates."""
