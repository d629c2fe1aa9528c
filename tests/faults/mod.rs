//! Inputs on which irlens once lost something, passed what it had not checked, or warned falsely.
