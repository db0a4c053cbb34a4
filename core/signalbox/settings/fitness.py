from pydantic import BaseModel


class FitnessSettings(BaseModel):
    pass
