from tests.grounding.reference.conftest import hostel

__all__ = ["hostel"]
