"""Tunes the encoder for need, facet, group, triage and search at once."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, normalize

from omos.guide.audiences import Group
from omos.inference.differences import apply_difference, save_difference
from omos.inference.encoder import EncoderNetwork
from omos.needs.catalogue import Facet, catalogue
from omos.needs.recognition import Heads
from omos.training.descent import Plan, descend, half_precision
from omos.training.encoder_lessons import Batch, LessonExcerpt, Utterance
from omos.training.wordings import LabelledMessage
from omos.triage.verdict import Intent

SHARPNESS = 20.0
_HEAD_RATE = 2e-3
_SMOOTHING = 0.05
_CHUNK_TOKENS = 1_024
_FACETS = (None, *Facet)
_IGNORED = -100


class _Heads(nn.Module):
    def __init__(self, prototypes: Tensor) -> None:
        super().__init__()
        self.prototypes = nn.Parameter(prototypes)
        width = prototypes.shape[1]
        self.facets = nn.Linear(width, len(_FACETS))
        self.groups = nn.Linear(width, len(Group))
        self.intents = nn.Linear(width, len(Intent))
        nn.init.constant_(self.groups.bias, -4)


class _Pupil(EncoderNetwork):
    head: _Heads
    labels: dict[str, int]

    def vectors(self, texts: Sequence[str]) -> Tensor:
        """Texts of like length share a pass, which saves padding."""
        tokens = [self.tokens(text) for text in texts]
        order = sorted(range(len(texts)), key=lambda index: len(tokens[index]))
        chunks: list[list[Tensor]] = [[]]
        for index in order:
            size, chunk = len(tokens[index]), chunks[-1]
            if chunk and (size * len(chunk) > _CHUNK_TOKENS or size > 1.4 * len(chunk[0]) + 4):
                chunks.append([])
            chunks[-1].append(tokens[index])
        with half_precision():
            return torch.cat([self(chunk) for chunk in chunks])[torch.tensor(order).argsort()]

    def loss(self, batch: Batch) -> Tensor:
        questions = [question for excerpt in batch.excerpts for question in excerpt.questions]
        messages = [*(utterance.message for utterance in batch.utterances), *questions]
        vectors = self.vectors([m.text for m in messages] + [each.text for each in batch.excerpts])
        said, asked, shown = torch.split(
            vectors, [len(batch.utterances), len(questions), len(batch.excerpts)]
        )
        return (
            self._need_loss(torch.cat([said, asked]), messages)
            + 0.5 * self._asker_loss(said, batch.utterances)
            + 0.5 * self._service_loss(shown, batch.excerpts)
            + 0.5 * _search_loss(asked, shown, batch.excerpts)
        )

    def _need_logits(self, vectors: Tensor) -> Tensor:
        return SHARPNESS * vectors @ normalize(self.head.prototypes, dim=1).T

    def _need_loss(self, vectors: Tensor, messages: Sequence[LabelledMessage]) -> Tensor:
        labels = [self.labels.get(message.label or "", _IGNORED) for message in messages]
        return _mean_loss(self._need_logits(vectors), labels, _SMOOTHING)

    def _asker_loss(self, vectors: Tensor, utterances: Sequence[Utterance]) -> Tensor:
        scaled = SHARPNESS * vectors
        meant = (each.message.intent for each in utterances)
        intents = [list(Intent).index(intent) if intent else _IGNORED for intent in meant]
        facets = [_FACETS.index(u.message.facet) if u.has_facet else _IGNORED for u in utterances]
        known = [index for index, each in enumerate(utterances) if each.has_groups]
        messages = [utterances[index].message for index in known]
        groups = scaled.new_tensor([[g in message.groups for g in Group] for message in messages])
        group_logits = self.head.groups(scaled[known])
        return (
            _mean_loss(self.head.intents(scaled), intents, _SMOOTHING)
            + _mean_loss(self.head.facets(scaled), facets, _SMOOTHING)
            + 2 * len(Group) * binary_cross_entropy_with_logits(group_logits, groups)
        )

    def _service_loss(self, vectors: Tensor, excerpts: Sequence[LessonExcerpt]) -> Tensor:
        """Each need that a section serves must beat all that it has nothing for."""
        logits = self._need_logits(vectors)
        losses = []
        for row, excerpt in zip(logits, excerpts, strict=True):
            near = [self.labels[need] for need in excerpt.near_needs]
            others = row.index_fill(0, row.new_tensor(near).long(), -torch.inf).logsumexp(dim=0)
            if own := [self.labels[need] for need in excerpt.needs]:
                losses.append(nn.functional.softplus(others - row[own]).mean())
        return torch.stack(losses).mean() if losses else logits.new_zeros(())


def _search_loss(asked: Tensor, shown: Tensor, excerpts: Sequence[LessonExcerpt]) -> Tensor:
    pairs = [(own, each) for own, excerpt in enumerate(excerpts) for each in excerpt.questions]

    def may_answer(question: LabelledMessage, own: int, other: int) -> bool:
        # A wording of a need, unlike a question for one section, is served by all its sections.
        is_general = question.label in excerpts[other].near_needs
        return other != own and (is_general or question in excerpts[other].questions)

    doubtful = [[may_answer(each, own, i) for i in range(len(excerpts))] for own, each in pairs]
    logits = (SHARPNESS * asked @ shown.T).masked_fill(asked.new_tensor(doubtful).bool(), -1e4)
    return _mean_loss(logits, [own for own, _ in pairs], 0)


def _mean_loss(logits: Tensor, labels: Sequence[int], smoothing: float) -> Tensor:
    targets = torch.tensor(labels, device=logits.device, dtype=torch.long)
    total = cross_entropy(logits, targets, label_smoothing=smoothing, reduction="sum")
    return total / (targets != _IGNORED).sum().clamp(min=1)


def fit_encoder(
    base: Path, start: Path | None, out: Path, batches: Sequence[Batch], *, rate: float
) -> None:
    """Write the encoder's difference from the base, and the heads that recognise needs."""
    torch.manual_seed(0)
    pupil = _Pupil(base).eval()
    if start:
        apply_difference(pupil, start)
    _add_heads(pupil, batches, Heads.load(start) if start else None)
    plan = Plan(body_rate=rate, head_rate=_HEAD_RATE, checkpoint=out / "encoder-checkpoint.pt")
    descend(pupil, batches, pupil.loss, plan)
    _heads_of(pupil.cpu()).save(out)
    save_difference(pupil.tuned_parameters(), EncoderNetwork(base), out)
    plan.checkpoint.unlink()


@torch.no_grad()
def _add_heads(pupil: _Pupil, batches: Sequence[Batch], earlier: Heads | None) -> None:
    """A label that is new begins at the centre of some of its wordings."""
    examples = {need.id: list(need.questions) for need in catalogue().values()}
    for message in (utterance.message for batch in batches for utterance in batch.utterances):
        if message.label:
            examples.setdefault(message.label, []).append(message.text)
    known = (
        dict(zip(earlier.labels, torch.tensor(earlier.prototypes), strict=True)) if earlier else {}
    )
    centres = {
        label: pupil.vectors(texts[:10]).mean(dim=0)
        for label, texts in examples.items()
        if label not in known
    }
    # What all messages share tells no label from another.
    shared = torch.stack(list(centres.values())).mean(dim=0) if centres and not earlier else 0
    known |= {label: normalize(centre - shared, dim=0) for label, centre in centres.items()}
    pupil.labels = {label: row for row, label in enumerate(sorted(examples))}
    pupil.head = _Heads(torch.stack([known[label] for label in pupil.labels]))
    if earlier:
        head = pupil.head
        for layer, stored in ((head.facets, earlier.facets), (head.groups, earlier.groups)):
            layer.weight.copy_(torch.tensor(stored[:, :-1]) / SHARPNESS)
            layer.bias.copy_(torch.tensor(stored[:, -1]))


@torch.no_grad()
def _heads_of(pupil: _Pupil) -> Heads:
    def with_bias(layer: nn.Linear) -> Tensor:
        return torch.cat([SHARPNESS * layer.weight, layer.bias[:, None]], dim=1)

    return Heads(
        labels=tuple(pupil.labels),
        prototypes=normalize(pupil.head.prototypes, dim=1).numpy(),
        sharpness=SHARPNESS,
        facets=with_bias(pupil.head.facets).numpy(),
        groups=with_bias(pupil.head.groups).numpy(),
    )
