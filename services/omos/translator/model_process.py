"""The process that holds the local model. It speaks JSON lines and ends when its input does."""

import json
import os
import sys
import threading
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from omos.domain import OmosError
from omos.translator.model_files import fetch_translation_model, is_on_disk

if TYPE_CHECKING:
    from omos.translator.seq2seq import Seq2SeqModel


def main(model_name: str) -> None:
    requests: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    # Keeps whatever a library prints out of the replies.
    replies, sys.stdout = sys.stdout, sys.stderr

    def send(reply: dict[str, Any]) -> None:
        print(json.dumps(reply), file=replies, flush=True)

    send({"downloading": not is_on_disk(model_name)})
    try:
        model = _load(model_name)
    except OmosError as error:
        send({"problem": str(error)})
        return
    send({"targets": model.targets_by_source})
    while True:
        request = json.loads(requests.get())
        number = request.pop("number")
        send({"number": number, "texts": model.translate(**request)})


def _listen(requests: SimpleQueue[str]) -> None:
    for line in sys.stdin:
        requests.put(line)
    # An orderly exit would wait for a download's threads.
    os._exit(0)


def _load(model_name: str) -> "Seq2SeqModel":
    folder = fetch_translation_model(model_name)
    from omos.translator.seq2seq import Seq2SeqModel

    try:
        return Seq2SeqModel(folder)
    except OmosError:
        raise
    except Exception as error:  # Each file format has its own kind of fault.
        raise OmosError(
            f"The translation model in {folder} could not be loaded ({type(error).__name__}); "
            "check that it is a complete sequence-to-sequence model."
        ) from error


if __name__ == "__main__":
    main(sys.argv[1])
    # The listener still holds the input, which an orderly exit cannot cope with.
    os._exit(1)
