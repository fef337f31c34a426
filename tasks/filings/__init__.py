"""The filings viewer's templates. Importing a module registers those in it."""

from . import anomalies, calculations, figures, live, retrieval, trends, workflows

__all__ = ["anomalies", "calculations", "figures", "live", "retrieval", "trends", "workflows"]
