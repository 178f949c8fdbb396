"""A user's profile, read and written against one model."""

from dataclasses import replace
from pathlib import Path

from smartreply.errors import SmartReplyError
from smartreply.mail.addresses import address
from smartreply.mail.email import Email, FieldError
from smartreply.mail.names import known_names
from smartreply.model.features import Features
from smartreply.model.matching import Matcher, opener
from smartreply.model.model import Model
from smartreply.model.responses import Response, response_id
from smartreply.profile.adoption import adopt
from smartreply.profile.memory import Memory, Recollection, memory_vector
from smartreply.profile.store import Example, reading, salted, writing
from smartreply.text.anonymize import anonymize
from smartreply.text.tokens import normalize


class Profile:
    def __init__(self, file: Path, model: Model) -> None:
        if not file.parent.is_dir():
            raise SmartReplyError(f"cannot keep the profile {file}: there is no folder {file.parent}")
        self._file, self._model, self._memory = file, model, Memory()
        self._by_id = {response.id: response for response in model.responses}
        self._matcher: Matcher | None = None
        self._current()

    def has_answered(self, sender: str) -> bool | None:
        memory = self._current()
        return salted(memory.salt, address(sender)) in memory.contacts if address(sender) and memory.contacts else None

    def recall(self, features: Features) -> Recollection:
        memory = self._current()
        own = {
            key: self._as_served(reply) for key, reply in memory.replies.items() if reply.id not in self._model.blocked
        }
        return memory.recall(memory_vector(features), own, self._by_id)

    def learn(self, email: Email, features: Features, sent: str) -> None:
        answer = Email(sent)
        if not normalize(reply := answer.text):
            raise FieldError("sent", "holds no new text")
        if not self._model.responses:
            raise SmartReplyError("the model serves no replies, so there is nothing to learn against")
        self._matcher = self._matcher or Matcher(self._model.responses, self._model.vectors)
        names = known_names(email) | known_names(answer)
        match = self._matcher.match(anonymize(opener(reply), names))
        adopted = adopt(reply, names, match, self._model.responses)
        if response_id(reply) in self._model.blocked:
            adopted = None
        vector, like = memory_vector(features).astype("<f2").tobytes(), self._model.responses[match.numbers[0]]
        with writing(self._file) as store:
            wording = salted(store.salt, normalize(reply) if adopted else "")
            store.add(
                Example(vector, like.id, match.strength, wording, salted(store.salt, address(email.sender))), adopted
            )

    def _as_served(self, reply: Response) -> Response:
        """Where the model has the same reply, its intent and polarity hold, since a reviewer may have set them."""
        return replace(self._by_id[reply.id], text=reply.text) if reply.id in self._by_id else reply

    def _current(self) -> Memory:
        """Other processes may have written. Threads may race here: each gets a whole, current memory."""
        with reading(self._file) as store:
            memory = self._memory = self._memory.caught_up(store) if store else Memory()
        return memory
