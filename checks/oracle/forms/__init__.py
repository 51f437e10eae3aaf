"""The forms of program."""

from checks.oracle.forms.basic import BASIC
from checks.oracle.forms.buffers import BUFFERS
from checks.oracle.forms.callbacks import CALLBACKS, ENUMERATORS
from checks.oracle.forms.counters import BOUNDS, SHIFTS, STRIDES
from checks.oracle.forms.documents import DOCUMENTS
from checks.oracle.forms.links import FIXED_LINKS, LINKS, LIST_NODES
from checks.oracle.forms.pointers import POINTERS
from checks.oracle.forms.scanners import CURSORS, SCANNERS
from checks.oracle.forms.strings import STRINGS

# Unless a form is asked for by name, a program's number picks one of these, in turn.
FORMS = [BASIC] * 8 + [SCANNERS, DOCUMENTS] * 3
FORMS += [CURSORS, BUFFERS, FIXED_LINKS, LINKS, LIST_NODES, STRINGS]
FORMS += [CALLBACKS, ENUMERATORS, STRIDES, BOUNDS, SHIFTS, POINTERS]
FORMS_BY_NAME = {form.name: form for form in FORMS}
