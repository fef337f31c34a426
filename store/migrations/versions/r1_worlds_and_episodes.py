"""Worlds and episodes."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "starts",
        sa.Column("digest", sa.String, primary_key=True),
        sa.Column("engine_version", sa.Integer, nullable=False),
        sa.Column("state", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "worlds",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("start", sa.String, sa.ForeignKey("starts.digest"), nullable=False, index=True),
        sa.Column("scratch", sa.Boolean, nullable=False),
        sa.Column("created", sa.BigInteger, nullable=False, index=True),
    )
    op.create_table(
        "commands",
        _owned_by("world", "worlds.id"),
        sa.Column("sequence", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("call", sa.Text, nullable=False),
    )
    op.create_table(
        "episodes", _owned_by("id", "worlds.id"), sa.Column("setup", sa.Text, nullable=False)
    )
    op.create_table(
        "steps",
        _owned_by("episode", "episodes.id"),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("record", sa.Text, nullable=False),
    )


def _owned_by(name: str, owner: str) -> sa.Column[str]:
    return sa.Column(name, sa.String, sa.ForeignKey(owner, ondelete="CASCADE"), primary_key=True)
