-- Whether a form is so much rarer than another that it is a slip, and no variant: "unit ed nations".
create or replace macro _collodb.is_slip(freq, usual_freq) as 200 * freq < usual_freq;
