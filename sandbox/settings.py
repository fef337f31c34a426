"""The sandbox's `TELLERBOX_*` environment variables."""

from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TELLERBOX_", env_ignore_empty=True)

    chromium: str | None = None
    apps_url: str | None = None
