import pytest

from tests.server.tournaments.rosters.kit import names, notes, refusal

CENTRAL = (
    "Babić Kovač Kovačević Đuro Anđela Tuđman Nađ Ćiro Čeh Maček Mirčeta Perčin Ćurković Srđan"
    " Vučko Grčić Dvořák Jiří Věra Michał Wałęsa Kamiński Gergő"
)
WESTERN = (
    "Hélène Michèle Agnès Geneviève Lefèvre Ève Bruyère Muñoz Søren Bjørn Kjær Sæther Åsa João"
    " Guðrún Sigurður Davíð Niccolò Anaïs Inês Müller José François"
)


@pytest.mark.parametrize(
    ("name", "code_page"),
    [(name, "cp1250") for name in CENTRAL.split()] + [(name, "cp1252") for name in WESTERN.split()],
)
def test_one_name_is_enough_to_tell_the_code_page(name, code_page):
    assert names(f"Name\nJohn\n{name}\n".encode(code_page)) == ["John", name]


def test_the_code_page_is_noted_with_a_name_to_check():
    assert notes("Ime\nŽeljka Babić\n".encode("cp1250")) == (
        'The file was read as Windows-1250 (Central European). If "Babić" is misspelt, save the'
        ' file as "CSV UTF-8".'
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_in_any_form(encoding):
    assert names("Name\tID\r\nĐuro Šimić\t7\r\n".encode(encoding)) == ["Đuro Šimić"]


@pytest.mark.parametrize(
    ("name", "encoding"), [("José", "mac-roman"), ("Babić", "cp852"), ("Иванов", "cp1251")]
)
def test_another_code_page_is_refused_rather_than_misread(name, encoding):
    assert "line 2: The letters in" in str(refusal(f"Name\n{name}\n".encode(encoding)))


def test_two_encodings_in_one_file():
    error = refusal("Name\nBabić\n".encode() + "Kovač\n".encode("cp1250"))
    assert "line 3: This line is encoded differently" in str(error)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_cut_off_inside_a_letter(encoding):
    error = refusal("Name\nBabić\nKovač".encode(encoding)[:-1])
    assert "line 3: The file is cut off" in str(error)
