def passage_vectors(model, passages):
    """The token vectors whose signs indexing stores."""
    return model.encode_windows(model.tokenizer.pages(passages, model.config.separate_tokens))
