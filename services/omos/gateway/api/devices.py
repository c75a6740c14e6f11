"""Continuing on another device, and shutting other devices out."""

from pydantic import BaseModel

from omos.chat import devices
from omos.gateway.api.access import ThisDevice, api_router
from omos.gateway.api.shapes import Admission, conversation_view
from omos.gateway.backend import TheBackend

router = api_router("devices")


class TransferCode(BaseModel):
    code: str


@router.post("/conversation/transfer", status_code=201)
def offer_transfer(device: ThisDevice, backend: TheBackend) -> devices.Transfer:
    """A code that works once, for ten minutes. It replaces the code before it."""
    with backend.database.writing() as db:
        return devices.offer_transfer(db, device.conversation.id)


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
