from pydantic import BaseModel


class ProposalSettings(BaseModel):
    pass
