"""The types of the writer's arguments. No framework has to be installed to check them."""

from typing import TYPE_CHECKING, Any, Mapping, Optional, Sequence, SupportsFloat, Union

if TYPE_CHECKING:  # Python 3.6 has no Literal and no Protocol.
    from typing_extensions import Literal, Protocol

    class Tensor(Protocol):
        """An array or tensor of numpy, TensorFlow, PyTorch, JAX or another library."""

        @property
        def shape(self) -> Any: ...

    class PillowImage(Protocol):
        @property
        def __array_interface__(self) -> Any: ...

    class ProtocolMessage(Protocol):
        def SerializeToString(self) -> bytes: ...

    Ranks = Literal["chief", "each"]
else:
    Tensor = PillowImage = ProtocolMessage = Any
    Ranks = str

Scalar = Union[SupportsFloat, Tensor, Sequence[SupportsFloat]]  # It holds exactly one number.
Step = Optional[Scalar]
Seconds = Optional[SupportsFloat]
ArrayLike = Union[Tensor, Sequence[Any], SupportsFloat]
Image = Union[ArrayLike, PillowImage]
Text = Union[str, bytes, Tensor, Sequence[Any]]
Message = Union[ProtocolMessage, bytes, Tensor]
Row = Mapping[Any, Any]
