"""`omos serve`."""

import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from omos.cli.exits import ending_the_process
from omos.cli.importing import importing
from omos.domain import Guide, InputError

if TYPE_CHECKING:
    from omos.chat.handlers import Triaging
    from omos.gateway.backend import Backend
    from omos.settings import Settings
    from omos.wiring.jobs import Duties
    from omos.wiring.product import SearchingStages


def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    data_dir: Annotated[Path | None, Option(help="Where the database is kept.")] = None,
    pages: Annotated[
        list[Path] | None,
        Option(help="An Integreat pages.json or a folder. Repeatable. Remembered."),
    ] = None,
    region: Annotated[
        list[str] | None,
        Option(help="A region to fetch from Integreat and keep current. Repeatable."),
    ] = None,
) -> None:
    """Run the chat, the inbox and the workers in one process."""
    from omos.settings import load_settings
    from omos.wiring.early_loading import load_vocabulary_early
    from omos.wiring.heap import share_heaps

    share_heaps()
    settings = load_settings(data_dir=data_dir)
    load_vocabulary_early(settings)
    with importing():
        from omos.gateway.server import address_of, listen
        from omos.guide.sources.cms import region_names
        from omos.language.statistics import keep_statistics_in
        from omos.monitoring.logs import configure_logging
        from omos.wiring.installed_guides import unstored_guides
        from omos.wiring.product import Product
        from omos.wiring.translation import announce_translator, build_translator

    # Flags say all that is served, so with either of them the setting does not count.
    regions = region_names((region or ()) if region or pages else settings.regions)
    settings = settings.model_copy(update={"regions": regions})
    configure_logging(settings.log_level)
    keep_statistics_in(settings.cache_dir)
    with listen(host, port) as listener:
        all_stored = not (pages or regions)
        guides = (
            unstored_guides(settings, _notice)
            if all_stored
            else _named_guides(settings, pages or [])
        )
        translator = build_translator(settings)
        product = Product(settings, guides, translator, all_stored=all_stored)

        def load_stages(
            on_triage: "Callable[[Triaging], object]",
        ) -> "tuple[SearchingStages, Duties]":
            from omos.wiring.answer_sheets import served_pipeline

            return served_pipeline(settings, product.backend.database, translator, on_triage)

        print_addresses(product.backend, address_of(listener))
        _notice("Loading the models. Messages are accepted already, and emergencies answered.")
        announce_translator(translator)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with ending_the_process():
            product.run(listener, load_stages, lambda: _notice("Ready to answer."))


def _named_guides(settings: "Settings", pages: list[Path]) -> dict[str, Guide]:
    """Return the guides from files, and see that the regions' guides are stored."""
    from omos.guide.sources.local_files import load_guides
    from omos.guide.storage.paths import forget_paths, record_paths
    from omos.wiring.guides import opened_database, prepare_regions

    guides = load_guides(pages, settings.app_url, settings.cache_dir) if pages else {}
    if twice := guides.keys() & settings.regions:
        raise InputError(f"Both --pages and --region name {min(twice)}; leave one of them out.")
    faults = prepare_regions(settings, _notice, has_files=bool(guides)) if settings.regions else []
    for fault in faults:
        if isinstance(fault, InputError) or (not guides and len(faults) == len(settings.regions)):
            raise fault
        _notice(f"{fault} OMoS starts without this region and keeps trying.")
    with opened_database(settings) as database, database.writing() as db:
        forget_paths(db, settings.regions)
        record_paths(db, guides.values(), pages)
    return guides


def print_addresses(backend: "Backend", local_address: str) -> None:
    from omos.gateway.app import CHAT_PATH, INBOX_PATH, SETUP_PATH
    from omos.staff.accounts import issue_setup_token

    base = str(backend.settings.public_url or local_address).rstrip("/")
    with backend.database.writing() as db:
        token = issue_setup_token(db)
    _notice(f"Chat:  {base}{CHAT_PATH}")
    _notice(f"Inbox: {base}{INBOX_PATH}")
    if token:
        _notice(f"Create the first account (works once): {base}{SETUP_PATH.format(token=token)}")


def _notice(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
