"""Messages that behave as protobuf's generated classes do, and give the same bytes."""

import textwrap
from types import SimpleNamespace
from typing import Any, ClassVar, Dict, Iterable, List, Optional, Tuple

from . import proto


class Field:
    """One field of a message class. Its `kind` is a ScalarType or another message class."""

    def __init__(self, number: int, kind: Any, repeated: bool = False, oneof: str = "") -> None:
        self.number = number
        self.kind = kind
        self.is_repeated = repeated
        self.oneof = oneof
        self.is_message = isinstance(kind, type)
        self.wire_type: int = proto.DELIMITED if self.is_message else kind.wire_type
        self.is_packed = repeated and self.wire_type != proto.DELIMITED

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.full_name = f"{owner.__qualname__}.{name}"

    def checked(self, value: Any) -> Any:
        """The value as it is stored. A message is copied, and may be given as a dict."""
        if self.is_message:
            message = self.kind(**value) if isinstance(value, dict) else self.kind()
            if not isinstance(value, dict):
                message.MergeFrom(value)
            return message
        try:
            return self.kind.check(value)
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"{self.full_name}: {error}") from None

    def encode(self, value: Any) -> bytes:
        items = value if self.is_repeated else [value]
        encode = Message.SerializeToString if self.is_message else self.kind.encode
        if self.is_packed:
            return proto.nested(self.number, b"".join(map(encode, items)))
        if self.wire_type == proto.DELIMITED:
            return b"".join([proto.nested(self.number, encode(item)) for item in items])
        return proto.key(self.number, self.wire_type) + encode(value)

    def show(self, item: Any) -> str:
        if self.is_message:
            return f"{self.name} {{\n{textwrap.indent(str(item), '  ')}}}\n"
        return f"{self.name}: {self.kind.show(item)}\n"


class Repeated(List[Any]):
    """A repeated field, which checks what is put into it."""

    def __init__(self, owner: "Message", field: Field) -> None:
        super().__init__()
        self._owner = owner
        self._field = field

    def add(self, **values: Any) -> Any:
        self.append(values)
        return self[-1]

    def append(self, item: Any) -> None:
        self.extend([item])

    def extend(self, items: Iterable[Any]) -> None:
        self[len(self) :] = items

    def insert(self, index: Any, item: Any) -> None:
        self[index:index] = [item]

    def __setitem__(self, index: Any, item: Any) -> None:
        check = self._field.checked
        super().__setitem__(index, list(map(check, item)) if type(index) is slice else check(item))
        self._owner.SetInParent()

    def __reduce__(self) -> Any:
        return list, (list(self),)

    MergeFrom = extend


class Message:
    """The base of the message classes, which list their `Field`s as attributes."""

    DESCRIPTOR: ClassVar[Any]
    _values: Dict[Field, Any]
    _unset_children: Dict[Field, "Message"]
    """The empty messages made by reading an unset field. Each is set once it is changed."""
    _waiting_parent: Optional[Tuple["Message", Field]] = None
    """If this is such an empty message, the message and the field that it belongs to."""
    _unknown = b""
    """Fields that the class does not know are kept as they came."""

    def __init_subclass__(cls) -> None:
        fields = [field for field in vars(cls).values() if isinstance(field, Field)]
        for field in fields:
            delattr(cls, field.name)  # `__getattr__` serves the values.
        cls.DESCRIPTOR = SimpleNamespace(
            name=cls.__name__,
            fields=fields,
            fields_by_name={field.name: field for field in fields},
            fields_by_number={field.number: field for field in fields},
        )

    def __init__(self, **values: Any) -> None:
        vars(self).update(_values={}, _unset_children={})
        for name, value in values.items():
            field = self._field(name, ValueError)
            if value is not None and field.is_repeated:
                getattr(self, name).extend(value)
            elif value is not None:
                self._store(field, field.checked(value))

    def _field(self, name: str, error: Any) -> Field:
        field: Optional[Field] = self.DESCRIPTOR.fields_by_name.get(name)
        if field is None:
            raise error(f"the message {self.DESCRIPTOR.name} has no field {name!r}")
        return field

    def __getattr__(self, name: str) -> Any:
        field = self._field(name, AttributeError)
        if field in self._values:
            return self._values[field]
        if field.is_repeated:
            return self._values.setdefault(field, Repeated(self, field))
        if not field.is_message:
            return field.kind.default
        child = self._unset_children.setdefault(field, field.kind())
        vars(child)["_waiting_parent"] = self, field
        return child

    def __setattr__(self, name: str, value: Any) -> None:
        field = self._field(name, AttributeError)
        if field.is_repeated or field.is_message:
            raise AttributeError(f"{field.full_name} cannot be assigned; use extend or CopyFrom")
        self._store(field, field.checked(value))

    def _store(self, field: Field, value: Any) -> None:
        if field.oneof:
            self.ClearField(field.oneof)
        self._values[field] = value
        self.SetInParent()

    def SetInParent(self) -> None:
        if self._waiting_parent is not None:
            parent, field = vars(self).pop("_waiting_parent")
            if parent._unset_children.pop(field, None) is self:  # noqa: SLF001
                parent._store(field, self)  # noqa: SLF001

    def ListFields(self) -> List[Tuple[Field, Any]]:
        def is_set(field: Field, value: Any) -> bool:
            if field.is_repeated:
                return bool(value)
            # protobuf writes -0.0 but not 0.0, and only their texts tell them apart.
            return field.is_message or bool(field.oneof or value) or repr(value) == "-0.0"

        pairs = [pair for pair in self._values.items() if is_set(*pair)]
        return sorted(pairs, key=lambda pair: pair[0].number)

    def WhichOneof(self, name: str) -> Optional[str]:
        if not any(field.oneof == name for field in self.DESCRIPTOR.fields):
            raise ValueError(f"the message {self.DESCRIPTOR.name} has no field {name!r}")
        return next((field.name for field in self._values if field.oneof == name), None)

    def HasField(self, name: str) -> bool:
        field = self.DESCRIPTOR.fields_by_name.get(name)
        if field is None:
            return self.WhichOneof(name) is not None
        if field.is_repeated or not (field.is_message or field.oneof):
            raise ValueError(f"{field.full_name} does not tell whether it is set")
        return field in self._values

    def ClearField(self, name: str) -> None:
        fields = self.DESCRIPTOR.fields_by_name
        self._values.pop(fields.get(name) or fields.get(self.WhichOneof(name)), None)
        self.SetInParent()

    def Clear(self) -> None:
        vars(self).update(_values={}, _unset_children={}, _unknown=b"")
        self.SetInParent()

    def SerializeToString(self, deterministic: bool = True) -> bytes:
        return b"".join([field.encode(value) for field, value in self.ListFields()]) + self._unknown

    def ByteSize(self) -> int:
        return len(self.SerializeToString())

    def IsInitialized(self) -> bool:
        return True

    def MergeFromString(self, data: bytes) -> int:
        data = bytes(memoryview(data))
        start = 0
        for number, wire_type, content, end in proto.fields(data):
            field = self.DESCRIPTOR.fields_by_number.get(number)
            if field is not None and field.is_packed and wire_type == proto.DELIMITED:
                getattr(self, field.name).extend(field.kind.unpack(content))
            elif field is None or wire_type != field.wire_type:
                vars(self)["_unknown"] = self._unknown + data[start:end]
            elif field.is_message:
                child = getattr(self, field.name)
                (child.add() if field.is_repeated else child).MergeFromString(content)
            elif field.is_repeated:
                getattr(self, field.name).append(field.kind.decode(content))
            else:
                self._store(field, field.kind.decode(content))
            start = end
        self.SetInParent()
        return len(data)

    def ParseFromString(self, data: bytes) -> int:
        self.Clear()
        return self.MergeFromString(data)

    @classmethod
    def FromString(cls, data: bytes) -> Any:
        message = cls()
        message.MergeFromString(data)
        return message

    def MergeFrom(self, other: Any) -> None:
        self.MergeFromString(self._bytes_of(other))

    def CopyFrom(self, other: Any) -> None:
        self.ParseFromString(self._bytes_of(other))

    def _bytes_of(self, other: Any) -> bytes:
        if getattr(getattr(other, "DESCRIPTOR", None), "name", None) != self.DESCRIPTOR.name:
            raise TypeError(
                f"expected the message {self.DESCRIPTOR.name}, got {type(other).__name__}"
            )
        return bytes(other.SerializeToString())

    def __eq__(self, other: Any) -> bool:
        return type(other) is type(self) and self.SerializeToString() == other.SerializeToString()

    def __reduce__(self) -> Any:
        return self.FromString, (self.SerializeToString(),)

    def __repr__(self) -> str:
        return "".join(
            field.show(item)
            for field, value in self.ListFields()
            for item in (value if field.is_repeated else [value])
        )
