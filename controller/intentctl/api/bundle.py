"""A bundle: manifests that an Intent names by digest, instead of holding them."""

from typing import Literal, Self

from pydantic import Field, model_validator

from intentctl.api.base import Digest, Model, Name

KEY = "bundle.gz"
"""In a ConfigMap's binaryData."""
MAX_PARTS = 32


class FluxSource(Model):
    kind: Literal["GitRepository", "OCIRepository", "Bucket"]
    """A kind of source.toolkit.fluxcd.io."""
    name: Name
    """In the Intent's namespace."""


class Bundle(Model):
    digest: Digest
    """The SHA-256 of the compressed bytes. For a Flux source, its status.artifact.digest."""
    config_maps: list[Name] | None = Field(default=None, min_length=1, max_length=MAX_PARTS)
    """In the Intent's namespace. Their `bundle.gz` values, joined in this order, are gzipped YAML
    or JSON."""
    source_ref: FluxSource | None = None
    """The Flux source whose artifact holds the manifests, in place of `configMaps`."""
    path: str | None = Field(default=None, max_length=1024)
    """A file or directory in that artifact. Defaults to all of it."""

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if (self.config_maps is None) == (self.source_ref is None):
            raise ValueError("give either configMaps or sourceRef")
        if self.path is not None and not self.source_ref:
            raise ValueError("path goes with sourceRef")
        if ".." in (self.path or "").split("/"):
            raise ValueError("path cannot have .. in it")
        return self
