-- | What the shop sells, and the page that shows each product.
module Catalogue (ProductId, catalogueSize, productPage) where

import Data.ByteString.Short (ShortByteString)
import Data.IntMap.Strict (IntMap)
import qualified Data.IntMap.Strict as IntMap
import Data.String (fromString)

type ProductId = Int

data Product = Product
  { productName :: !ShortByteString
  , productPence :: !Int
  }

catalogue :: IntMap Product
catalogue = IntMap.fromList (zip [0 ..] (zipWith Product names [499, 549 ..]))
  where
    names =
      [ fromString (unwords [colour, material, item])
      | item <- ["teapot", "mug", "bowl", "jug", "vase", "plate", "tray", "lamp"]
      , material <- ["stoneware", "porcelain", "enamel", "glass", "copper"]
      , colour <- ["White", "Blue", "Green", "Amber", "Slate", "Coral"]
      ]
{-# NOINLINE catalogue #-}

catalogueSize :: Int
catalogueSize = IntMap.size catalogue

productPage :: Int -> ProductId -> ShortByteString
productPage session item =
  mconcat
    [ fromString "<!doctype html><html lang=\"en\"><head><meta charset=\"utf-8\"><title>The Kitchen Shelf</title>"
    , fromString "<link rel=\"stylesheet\" href=\"/static/shop.css\"></head><body><nav><a href=\"/\">Home</a>"
    , fromString "<a href=\"/new\">New in</a><a href=\"/basket\">Basket</a></nav><main><h1>"
    , productName found
    , fromString ("</h1><p class=\"price\">" ++ show (productPence found) ++ "p</p>")
    , fromString "<p>Free delivery on large orders.</p><form method=\"post\" action=\"/basket\">"
    , fromString ("<input type=\"hidden\" name=\"session\" value=\"" ++ show session ++ "\">")
    , fromString "<button>Add to basket</button></form><h2>Care</h2><p>Safe in the dishwasher, though washing"
    , fromString " by hand keeps the finish bright. Avoid sudden changes of temperature.</p><h2>Returns</h2>"
    , fromString "<p>Send it back within thirty days for a full refund.</p></main><footer>"
    , fromString "<a href=\"/delivery\">Delivery</a><a href=\"/returns\">Returns</a><a href=\"/privacy\">Privacy</a>"
    , fromString "<a href=\"/contact\">Contact us</a></footer></body></html>"
    ]
  where
    found = catalogue IntMap.! item
