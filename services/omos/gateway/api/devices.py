"""Continuing on another device, and shutting other devices out."""

from datetime import datetime

import segno
from fastapi import Request
from pydantic import BaseModel, Field

from omos.chat import devices
from omos.domain import InputError
from omos.gateway.api.access import ThisDevice, api_router
from omos.gateway.api.shapes import Admission, conversation_view
from omos.gateway.backend import TheBackend
from omos.gateway.chat.routes import chat_address
from omos.gateway.proxies import public_address

router = api_router("devices")


class TransferCode(BaseModel):
    code: str


class TransferOffer(TransferCode):
    expires_at: datetime
    url: str = Field(description="The chat page, with the code in its fragment.")
    qr_code: str = Field(description="The URL as an SVG image in a data: URI.")


@router.post("/conversation/transfer", status_code=201)
def offer_transfer(device: ThisDevice, request: Request, backend: TheBackend) -> TransferOffer:
    """A code that works once, for ten minutes. It replaces the code before it."""
    conversation = device.conversation
    with backend.database.writing() as db:
        transfer = devices.offer_transfer(db, conversation.id)
    page = public_address(request, chat_address(conversation.region, conversation.language))
    url = f"{page}#code={transfer.code}"
    return TransferOffer(
        code=transfer.code, expires_at=transfer.expires_at, url=url, qr_code=_qr_code(url)
    )


@router.post("/devices", status_code=201)
def redeem_transfer(transfer: TransferCode, backend: TheBackend) -> Admission:
    """Exchange a transfer code for a token of this device's own."""
    with backend.database.writing() as db:
        conversation, token = devices.redeem_transfer(db, transfer.code)
        return Admission(token=token, conversation=conversation_view(db, conversation.id))


@router.delete("/conversation/other-devices", status_code=204)
def sign_out_other_devices(device: ThisDevice, backend: TheBackend) -> None:
    """Revoke every token but this one, and any transfer code."""
    with backend.database.writing() as db:
        devices.sign_out_other_devices(db, device.conversation.id, device.token)


def _qr_code(url: str) -> str:
    try:
        return segno.make_qr(url, error="m").svg_data_uri(light="#fff", omitsize=True)
    except segno.DataOverflowError as error:
        raise InputError("The host name is too long for a QR code; use a shorter one.") from error
