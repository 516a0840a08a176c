//! `#[derive(Trace, PointerFree)]`, which the runtime exports beside the traits.
//!
//! This crate is internal to Birdstrike and has no stable API. Use `birdstrike-engine`.

#![forbid(unsafe_code)]

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Error, Expr, Fields, parse_macro_input, parse_quote};

/// Traces every field. There is no way to skip one, so the result is right for any type.
///
/// `#[trace(owns = BYTES)]` on the type counts memory outside the heap. The expression may use `self`.
#[proc_macro_derive(Trace, attributes(trace))]
pub fn derive_trace(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(parse_macro_input!(input)).unwrap_or_else(Error::into_compile_error).into()
}

/// Compiles only if every field is `PointerFree` too.
#[proc_macro_derive(PointerFree)]
pub fn derive_pointer_free(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input: DeriveInput = parse_macro_input!(input);
    let fields = match &input.data {
        Data::Struct(it) => Vec::from_iter(&it.fields),
        Data::Enum(it) => Vec::from_iter(it.variants.iter().flat_map(|variant| &variant.fields)),
        Data::Union(it) => Vec::from_iter(&it.fields.named),
    };
    let (name, types) = (&input.ident, fields.iter().map(|field| &field.ty));
    let marker = quote!(::birdstrike_runtime::heap::PointerFree);
    quote! {
        // SAFETY: no field holds a reference.
        #[automatically_derived]
        unsafe impl #marker for #name where #(#types: #marker),* {}
    }
    .into()
}

fn expand(mut input: DeriveInput) -> syn::Result<TokenStream> {
    let arms = match &input.data {
        Data::Struct(it) => vec![arm(quote!(Self), &it.fields)],
        Data::Enum(it) => Vec::from_iter(it.variants.iter().map(|variant| {
            let name = &variant.ident;
            arm(quote!(Self::#name), &variant.fields)
        })),
        Data::Union(_) => {
            return Err(Error::new_spanned(input, "a union does not say which field to trace"));
        }
    };
    let owned = owned_bytes(&input)?;
    for parameter in input.generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::birdstrike_runtime::heap::Trace));
    }
    let (name, (parameters, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    Ok(quote! {
        // SAFETY: every field is traced.
        #[automatically_derived]
        unsafe impl #parameters ::birdstrike_runtime::heap::Trace for #name #arguments #bounds {
            #[inline]
            fn trace(&self, tracer: &mut ::birdstrike_runtime::heap::Tracer) {
                #(tracer.owns(#owned);)*
                match self { #(#arms)* }
            }
        }
    })
}

fn arm(constructor: TokenStream, fields: &Fields) -> TokenStream {
    let members = fields.members();
    let names = Vec::from_iter((0..fields.len()).map(|index| format_ident!("field{index}")));
    quote! {
        #constructor { #(#members: #names),* } => {
            #(::birdstrike_runtime::heap::Trace::trace(#names, tracer);)*
        }
    }
}

fn owned_bytes(input: &DeriveInput) -> syn::Result<Vec<Expr>> {
    let mut amounts = Vec::new();
    for attribute in input.attrs.iter().filter(|it| it.path().is_ident("trace")) {
        attribute.parse_nested_meta(|option| {
            if !option.path.is_ident("owns") {
                return Err(option.error("the only option is `owns = BYTES`"));
            }
            amounts.push(option.value()?.parse()?);
            Ok(())
        })?;
    }
    Ok(amounts)
}
