"""Settings of `omos eval`."""

from pydantic import BaseModel, HttpUrl

_PUBLISHER = "https://raw.githubusercontent.com/digitalfabrik/integreat-qa-dataset"
_PINNED_COMMIT = "6377c1b543048acb93945562f308095451f579c4"


class EvaluationSettings(BaseModel):
    """Evaluation."""

    dataset_url: HttpUrl = HttpUrl(f"{_PUBLISHER}/{_PINNED_COMMIT}/")
    """Where OMoS-QA is downloaded: the folder above `dataset/`. A file may have 50 MB."""
