import pytest
import torch
from safetensors.torch import save_file

from omos.inference.token_table import TokenTable


@pytest.mark.parametrize("stored", [torch.float32, torch.float16, torch.bfloat16])
@pytest.mark.parametrize("wanted", [torch.float32, torch.bfloat16])
def test_gives_the_rows_of_the_stored_table(tmp_path, stored, wanted):
    table = torch.arange(60.0).view(10, 6).to(stored)
    file = tmp_path / "model.safetensors"
    save_file({"a": torch.ones(3), "bert.embeddings.word_embeddings.weight": table}, file)
    tokens = torch.tensor([[9, 0, 4], [4, 4, 1]])

    torch.testing.assert_close(TokenTable(file, wanted)(tokens), table[tokens].to(wanted))
