"""The newcomer's answer to a proposed appointment, and its calendar file."""

from typing import Annotated

from fastapi import Path, Response

from omos.counselor_handoff import appointments
from omos.counselor_handoff.appointment_texts import calendar_file
from omos.counselor_handoff.appointments import AppointmentState
from omos.gateway.api.access import Device, ThisDevice, api_router
from omos.gateway.api.shapes import MAX_SEQUENCE, AppointmentView
from omos.gateway.backend import Backend, TheBackend
from omos.store.database import now
from omos.store.tokens import token_hash

Proposal = Annotated[
    int, Path(ge=1, le=MAX_SEQUENCE, description="The sequence number of the proposing message.")
]

router = api_router("appointments")


class CalendarResponse(Response):
    media_type = "text/calendar"


@router.post("/conversation/appointments/{sequence}/accept")
def accept_appointment(
    sequence: Proposal, device: ThisDevice, backend: TheBackend
) -> AppointmentView:
    """The answer can be changed until the appointment starts. After that, or if cancelled: 409."""
    return _answer(backend, device, sequence, AppointmentState.ACCEPTED)


@router.post("/conversation/appointments/{sequence}/decline")
def decline_appointment(
    sequence: Proposal, device: ThisDevice, backend: TheBackend
) -> AppointmentView:
    """The case then waits for its counselor again."""
    return _answer(backend, device, sequence, AppointmentState.DECLINED)


@router.get("/conversation/appointments/{sequence}/calendar", response_class=CalendarResponse)
def download_appointment(
    sequence: Proposal, device: ThisDevice, backend: TheBackend
) -> CalendarResponse:
    """An .ics file, titled only "Appointment", since calendars are often shared."""
    conversation = device.conversation
    with backend.database.reading() as db:
        appointment = appointments.get_appointment(db, conversation.id, sequence)
        moment = now(db)
    content = calendar_file(
        appointment,
        appointment.language,
        uid=token_hash(f"{conversation.created_at}:{appointment.message_id}")[:32],
        moment=moment,
        cancelled=appointment.state is AppointmentState.CANCELLED,
    )
    disposition = "attachment; filename=appointment.ics"
    return CalendarResponse(content, headers={"Content-Disposition": disposition})


def _answer(
    backend: Backend, device: Device, sequence: int, state: AppointmentState
) -> AppointmentView:
    with backend.database.writing() as db:
        backend.limits.per_conversation.spend(db, device.conversation.id)
        appointment = appointments.answer(db, device.conversation, sequence, state)
    return AppointmentView.model_validate(appointment)
