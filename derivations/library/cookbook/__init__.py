"""Identities of the Matrix Cookbook (Petersen and Pedersen, 2012), each with its hypotheses.

An equation number is given only where it was confirmed. Where the printed form is false, the
entry holds the true one.
"""

from derivations.library.cookbook import basics, calculus, gaussians, inverses, kronecker
from derivations.library.cookbook.catalogue import Catalogue

cookbook = Catalogue(
    {
        "Basics": basics.IDENTITIES,
        "Derivatives": calculus.IDENTITIES,
        "Inverses": inverses.IDENTITIES,
        "Gaussians": gaussians.IDENTITIES,
        "Kronecker products and vec": kronecker.IDENTITIES,
    }
)
